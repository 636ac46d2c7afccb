-- Deletes every run, and the gate's counts. River's tables stay; a job whose run is gone does nothing.
DROP TABLE referee_attempts;
DROP TABLE referee_events;
DROP TABLE referee_requests;
DROP TABLE referee_runs;
DELETE FROM referee_schema WHERE version = 1;
