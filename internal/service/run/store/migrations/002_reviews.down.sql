-- Deletes every acceptance, and the findings that are open.
DROP TABLE referee_reviews;
DELETE FROM referee_schema WHERE version = 2;
