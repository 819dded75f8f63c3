"""Photos. The media library reads them; this file puts them in the lists of what can be imported."""

from lpami.ingest.formats.registry import MediaFormat

PICTURES = MediaFormat(
    name="JPEG, HEIC, PNG or WebP",
    plural="photos",
    endings=("jpg", "jpeg", "jpe", "jfif", "heic", "heif", "hif", "png", "webp"),
    options=("labels", "model"),
)
