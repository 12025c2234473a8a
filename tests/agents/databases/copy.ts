// Makes a small copy of an agent's database that is fit to keep.

/** As much of `node:sqlite` as is used here. The types of Node 20 lack it. */
interface Database {
  exec(sql: string): void
  prepare(sql: string): { all(...values: string[]): { name: string }[]; run(...values: string[]): void }
  function(name: string, body: (value: string) => string): void
  close(): void
}

interface Sqlite {
  DatabaseSync: new (path: string, options: { enableForeignKeyConstraints: boolean }) => Database
}

const sqlite = process.getBuiltinModule('node:sqlite') as Sqlite | undefined

function cleanTable(database: Database, table: string): void {
  for (const { name } of database.prepare('SELECT name FROM pragma_table_info(?)').all(table)) {
    database.exec(`UPDATE "${table}" SET "${name}" = clean("${name}") WHERE typeof("${name}") = 'text'`)
  }
}

/** Passes every text of the kept tables through `clean`, and empties the other tables. This changes the source too. */
export function copyDatabase(
  source: string,
  target: string,
  keptTables: string[],
  clean: (text: string) => string,
): void {
  if (!sqlite) throw new Error('This needs `node:sqlite`. Run it with Node 24.')
  // Emptying one table must not cascade into a kept one.
  const database = new sqlite.DatabaseSync(source, { enableForeignKeyConstraints: false })
  try {
    database.function('clean', clean)
    for (const { name } of database.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").all()) {
      if (keptTables.includes(name)) cleanTable(database, name)
      else database.exec(`DELETE FROM "${name}"`)
    }
    // The copy has no free pages, in which old text could linger, and no write-ahead log.
    database.prepare('VACUUM INTO ?').run(target)
  } finally {
    database.close()
  }
}
