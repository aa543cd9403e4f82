import io

from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image


def encoded(image=None, kind="PNG", **options):
    buffer = io.BytesIO()
    (image or Image.new("RGB", (40, 30), "teal")).save(buffer, kind, **options)
    return buffer.getvalue()


def upload(data=None, name="picture.png"):
    return SimpleUploadedFile(name, encoded() if data is None else data)
