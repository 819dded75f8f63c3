"""What LPaMI needs of the machine: settings, files, Java, downloads, ports, compiled kernels and progress."""
