"""The Streamlit dashboard. It holds presentation only."""
