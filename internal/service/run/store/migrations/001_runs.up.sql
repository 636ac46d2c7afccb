-- Engines, states and verdicts are their protobuf numbers. Times are microseconds since 1970, or 0.
CREATE TABLE referee_runs (
    id            TEXT PRIMARY KEY,
    engine        INTEGER NOT NULL,
    state         INTEGER NOT NULL,
    verdict       INTEGER NOT NULL DEFAULT 0,
    request_id    TEXT UNIQUE,
    digest        TEXT NOT NULL,
    job_id        BIGINT NOT NULL,
    attempts      INTEGER NOT NULL DEFAULT 0,
    beats         BIGINT NOT NULL DEFAULT 0,
    last_sequence INTEGER NOT NULL DEFAULT 0,
    created       BIGINT NOT NULL,
    started       BIGINT NOT NULL DEFAULT 0,
    ended         BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX referee_runs_by_state ON referee_runs (state, id);
CREATE INDEX referee_runs_by_end ON referee_runs (ended);

-- A request is kept only until its run ends.
CREATE TABLE referee_requests (
    run_id  TEXT PRIMARY KEY REFERENCES referee_runs (id) ON DELETE CASCADE,
    request BYTEA NOT NULL
);

CREATE TABLE referee_events (
    run_id   TEXT NOT NULL REFERENCES referee_runs (id) ON DELETE CASCADE,
    sequence INTEGER NOT NULL,
    event    BYTEA NOT NULL,
    PRIMARY KEY (run_id, sequence)
);

-- The key is a digest of the code base's place and the task. The state is JSON.
CREATE TABLE referee_attempts (
    task_key TEXT PRIMARY KEY,
    state    TEXT NOT NULL
);
