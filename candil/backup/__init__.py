"""A whole site in one ZIP file, which is the same from SQLite and from PostgreSQL.

| `manifest.json`      | A `Manifest`                        |
| `tables/TABLE.jsonl` | A JSON list of values for each row  |
| `uploads/...`        | The files of the uploads folder     |
"""
