//! OpenCode's database. Each session is given the form of its export, after a first line that has only its `info`.
//! The same file holds credentials, in tables that no query here names.

use crate::read::format::{Database, Schema};

pub(super) const DATABASE: Database = Database { name: r"^opencode(-.+)?\.db$", schemas: &[VERSION_2, VERSION_1] };

const VERSION_2: Schema = Schema {
    table: "session_v2",
    // A session's own stamp lags behind its messages.
    sessions: "SELECT session.id, max(session.time_updated, coalesce(max(message.time_updated), 0),
          coalesce((SELECT max(time_updated) FROM session_part WHERE session_id = session.id), 0)) AS modified,
          total(octet_length(message.data)) AS bytes
        FROM session_v2 AS session JOIN session_message AS message ON message.session_id = session.id
        GROUP BY session.id",
    records: &[
        "SELECT json_object('info', json_object('id', id, 'title', title, 'parentID', parent_id, 'directory', directory,
            'fork', iif(fork_session_id IS NULL, NULL, json_object('sessionID', fork_session_id)),
            'revert', json(revert), 'time', json_object('created', time_created)), 'messages', json_array()) AS record
          FROM session_v2 WHERE id = $id",
        // A reply's rows in `session_part` take the place of its content.
        "SELECT json_object('messages', json_group_array(json_patch(json_set(data, '$.id', id, '$.type', type),
            coalesce((SELECT json_object('content', json_group_array(json(data) ORDER BY ordinal)) FROM session_part
              WHERE message_id = message.id GROUP BY message_id), '{}')) ORDER BY seq)) AS record
          FROM session_message AS message WHERE session_id = $id",
    ],
};

const VERSION_1: Schema = Schema {
    table: "session",
    sessions: "SELECT session.id, max(session.time_updated, max(message.time_updated),
          coalesce((SELECT max(time_updated) FROM part WHERE session_id = session.id), 0)) AS modified,
          total(octet_length(message.data))
            + (SELECT total(octet_length(data)) FROM part WHERE session_id = session.id) AS bytes
        FROM session JOIN message ON message.session_id = session.id GROUP BY session.id",
    records: &[
        "SELECT json_object('info', json_object('id', id, 'title', title, 'parentID', parent_id, 'directory', directory,
            'version', version, 'revert', json(revert), 'time', json_object('created', time_created)),
            'messages', json_array()) AS record
          FROM session WHERE id = $id",
        "SELECT json_object('messages', json_group_array(json_object('info', json_set(data, '$.id', id), 'parts',
            json((SELECT json_group_array(json_set(data, '$.id', id) ORDER BY id) FROM part
              WHERE message_id = message.id))) ORDER BY time_created, id)) AS record
          FROM message WHERE session_id = $id",
    ],
};
