"""Insert many rows without making model instances, which cost several times the database's own work."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from django.db import connection, models


def insert_rows(
    model: type[models.Model],
    rows: Sequence[Mapping[str, Any]],
    *,
    unique: str = "",
    update: Sequence[str] = (),
) -> None:
    """All rows have the same columns, and the others take their defaults. A JSON value may come as text.

    A row whose `unique` column is taken changes the `update` columns of the stored one.
    """
    if not rows:
        return
    fields = [field for field in model._meta.concrete_fields if field is not model._meta.auto_field]
    quote = connection.ops.quote_name
    names = ", ".join(quote(field.attname) for field in fields)
    target = f"{quote(model._meta.db_table)} ({names})"
    values = list(zip(*(_column(field, rows) for field in fields), strict=True))
    if connection.vendor == "postgresql" and not unique:
        _copy(target, fields, values)
        return
    sql = f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(fields))})"
    if unique:
        changes = ", ".join(f"{name} = excluded.{name}" for name in map(quote, update))
        sql += f" ON CONFLICT ({quote(unique)}) DO UPDATE SET {changes}"
    with connection.cursor() as cursor:
        cursor.executemany(sql, values)


def _copy(target: str, fields: list["models.Field[Any, Any]"], rows: list[tuple[Any, ...]]) -> None:
    """In the binary format, which spares both sides the escaping of every long text."""
    types = [str(field.db_type(connection)).partition("(")[0] for field in fields]
    with (
        connection.cursor() as cursor,
        connection.wrap_database_errors,
        cursor.copy(f"COPY {target} FROM STDIN (FORMAT BINARY)") as copy,
    ):
        # A jsonb value is sent as its format's version, 1, and then its text.
        copy.set_types(["text" if name == "jsonb" else name for name in types])
        for row in rows:
            copy.write_row([f"\x01{v}" if name == "jsonb" else v for name, v in zip(types, row, strict=True)])


def _column(field: "models.Field[Any, Any]", rows: Sequence[Mapping[str, Any]]) -> list[Any]:
    name = field.attname
    values = [row[name] for row in rows] if name in rows[0] else [field.get_default()] * len(rows)
    if isinstance(field, models.JSONField):
        return [value if isinstance(value, str) else json.dumps(value) for value in values]
    if isinstance(field, models.DateTimeField):
        return list(map(connection.ops.adapt_datetimefield_value, values))
    return values
