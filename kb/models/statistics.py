from django.db import connection

# PostgreSQL catches up with a smaller change by itself before any page suffers.
MANY_REPORTS = 1000


def refresh_statistics(changed_reports: int) -> None:
    """After a large load, pages take twice as long until PostgreSQL has looked at its tables again."""
    if connection.vendor == "postgresql" and changed_reports >= MANY_REPORTS:
        tables = connection.introspection.django_table_names(only_existing=True, include_views=False)
        with connection.cursor() as cursor:
            cursor.execute(f"VACUUM (ANALYZE) {', '.join(map(connection.ops.quote_name, tables))}")
