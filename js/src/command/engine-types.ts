// Written by `make typescript` from the Rust types. Edit those, and not this file.

/** A folder in which an agent keeps its logs. */
export type Home = {
  /** The variable that names the agent's own folder. */
  variable: string,
  /** Where in the user's home that is without the variable. `null` if it is then not used. */
  usual: string | null,
  /** Within that. */
  logs: string,
  /** Only its databases are opened, since the other files in it hold keys. */
  isForDatabases: boolean,
};

/** An SQLite file in which an agent keeps its sessions. Only the command reads one, and by these queries alone. */
export type Database = {
  /** A regular expression for the file's name. */
  name: string,
  /** A session that several have is read from the first. */
  schemas: Array<Schema>,
};

/** One way in which sessions are laid out in tables. */
export type Schema = {
  /** The table that shows it. */
  table: string,
  /** Gives each session's `id`, when it was `modified`, in milliseconds since 1970, and about how many `bytes` it has. */
  sessions: string,
  /** Each takes `$id`, and gives rows of one `record`, as JSON or as zstd. Together they are that session's log. */
  records: Array<string>,
};

/** What is needed to find a log's relatives. */
export type Surroundings = {
  /** Empty if the log gives none. */
  sessionId: string,
  /** Where to look for the logs of its subagents, and of the sessions that it copied from. */
  vicinities: Array<NearbyFolder>,
};

/** A folder, from the one that holds a session's file, and how many levels beneath it to look. */
export type NearbyFolder = {
  folder: string,
  depth: number,
  /** Files whose names sort before this are passed over. */
  firstName: string,
};

/** Where a log's bytes lie. */
export type Location = {
  /** For an entry of an archive, the archive's path and then the entry's. */
  path: string,
  inArchive: PlaceInArchive | null,
};

export type PlaceInArchive = {
  /** The archive's path. */
  archive: string,
  start: number,
  end: number,
  /** What the page needs to unpack the entry. */
  packing: string,
};

/** A session as the command names it when it starts. */
export type SessionLink = {
  title: string,
  /** When its file was last written, in milliseconds since 1970. */
  modified: number | null,
  /** The part of the page's address, after the `?`, that opens it. */
  pageQuery: string,
};

/** Work for another thread. */
export type Job = {
  files: Array<JobFile>,
  /** About how much text is to be read. */
  textBytes: number,
  /** The files have grown, so whoever read them last need read only what was added. */
  hasGrown: boolean,
  /** The one file is looked at and then read through, so its content is worth keeping. */
  isReadTwice: boolean,
  /** What to do, for the engine alone to read. */
  order: string,
};

/** A file as it was when it was listed. */
export type JobFile = {
  path: string,
  /** In milliseconds since 1970. */
  modified: number,
  bytes: number,
};

/** How much is worked out for each session. */
export type SurveyDetail = "Row" | "Summary" | "Profile";
