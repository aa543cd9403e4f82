import json
from zipfile import ZipFile


def tables(path):
    """Each table's rows, as dictionaries."""
    with ZipFile(path) as archive:
        return {
            name: [
                dict(zip(table["columns"], json.loads(line), strict=True))
                for line in archive.read(f"tables/{name}.jsonl").splitlines()
            ]
            for name, table in json.loads(archive.read("manifest.json"))["tables"].items()
        }


def rewritten(path, change):
    """A copy with sound checksums, after `change(files, manifest)`."""
    with ZipFile(path) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(files.pop("manifest.json"))
    change(files, manifest)
    copy = path.with_name("changed.zip")
    with ZipFile(copy, "w") as archive:
        for name, content in ({"manifest.json": json.dumps(manifest)} | files).items():
            archive.writestr(name, content)
    return copy
