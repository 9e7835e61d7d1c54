"""What one server accepts. Each is above real use, and anything past it is refused at once."""

UPLOAD_BYTES = 200_000_000
PHOTOS_PER_REQUEST = 500
RESULTS_PER_REQUEST = 1000
QUEUE_DEPTH = 100
SEARCHES_AT_ONCE = 4
RENDER_SECONDS = 300
UPLOADS_KEPT_SECONDS = 2 * 3600
