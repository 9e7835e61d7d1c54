"""`/search` and `/score`, for `gradio_client`, plain HTTP and MCP."""
