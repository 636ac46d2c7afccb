-- What a run is about. Runs from before this version show none of it.
ALTER TABLE referee_runs ADD COLUMN repository TEXT NOT NULL DEFAULT '';
ALTER TABLE referee_runs ADD COLUMN folder TEXT NOT NULL DEFAULT '';
ALTER TABLE referee_runs ADD COLUMN task TEXT NOT NULL DEFAULT '';
ALTER TABLE referee_runs ADD COLUMN commit_hash TEXT NOT NULL DEFAULT '';

-- Pieces of work that one attempt at a run shares with other servers. Like the request, they go when the run ends.
CREATE TABLE referee_boards (
    id      TEXT PRIMARY KEY,
    run_id  TEXT NOT NULL REFERENCES referee_requests (run_id) ON DELETE CASCADE,
    attempt INTEGER NOT NULL,
    brief   BYTEA NOT NULL,
    pieces  INTEGER NOT NULL,
    taken   INTEGER NOT NULL DEFAULT 0,
    spoiled INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX referee_boards_by_run ON referee_boards (run_id);

CREATE TABLE referee_helpers (
    board_id TEXT NOT NULL REFERENCES referee_boards (id) ON DELETE CASCADE,
    server   TEXT NOT NULL,
    PRIMARY KEY (board_id, server)
);

CREATE TABLE referee_pieces (
    board_id TEXT NOT NULL REFERENCES referee_boards (id) ON DELETE CASCADE,
    piece    INTEGER NOT NULL,
    result   BYTEA NOT NULL,
    PRIMARY KEY (board_id, piece)
);
