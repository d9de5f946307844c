//! PostgreSQL's words for what the shared SQL leaves open.

use turnlog_sql::Dialect;

pub(crate) const DIALECT: Dialect = Dialect {
    is_remote: true,
    text: r#"text COLLATE "C""#,
    integer: "bigint",
    boolean: "boolean",
    table_options: "",
    ascending: "ASC NULLS FIRST",
    descending: "DESC NULLS LAST",
    members: "json_each_text($1::json)",
    among: |select| format!("= ANY (ARRAY({select}))"),
    // The offset keeps the planner from merging the subquery into a join of its own choice.
    each_with: |table, condition| {
        format!("CROSS JOIN LATERAL (SELECT * FROM {table} WHERE {condition} OFFSET 0) AS {table}")
    },
    blanked: |_| "''".to_owned(),
    // Unlike `pg_class`, `pg_depend` has an index by schema, which matters in a database of many worlds.
    table_names: "SELECT relname FROM pg_depend JOIN pg_class ON pg_class.oid = objid \
        WHERE refclassid = 'pg_namespace'::regclass AND refobjid = quote_ident(current_schema())::regnamespace \
        AND classid = 'pg_class'::regclass AND relkind IN ('r', 'p', 'v', 'm', 'f')",
};
