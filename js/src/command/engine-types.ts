// Written by `make typescript` from the Rust types. Edit those, and not this file.

/** A folder in which an agent keeps its logs. */
export type Home = {
  /** The variable that names the agent's own folder, and where in the user's home that is without it. */
  variable: string,
  usual: string,
  /** Within that. */
  logs: string,
};

/** What is needed to find a log's relatives. */
export type Surroundings = {
  /** Empty if the log gives none. */
  sessionId: string,
  /** Where to look for the logs of its subagents, and of the sessions that it copied from. */
  vicinities: Array<Vicinity>,
};

/** A folder, from the one that holds a session's file, and how many levels beneath it to look. */
export type Vicinity = {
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
