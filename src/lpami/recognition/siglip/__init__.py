"""SigLIP on ONNX Runtime, built straight from its published weights."""
