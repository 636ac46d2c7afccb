-- Forgets what each run is about, and the work that running ones have shared.
DROP TABLE referee_pieces;
DROP TABLE referee_helpers;
DROP TABLE referee_boards;
ALTER TABLE referee_runs DROP COLUMN repository;
ALTER TABLE referee_runs DROP COLUMN folder;
ALTER TABLE referee_runs DROP COLUMN task;
ALTER TABLE referee_runs DROP COLUMN commit_hash;
DELETE FROM referee_schema WHERE version = 3;
