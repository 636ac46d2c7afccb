-- The key is a digest of the code base's place. The reviews are a referee.v1.Reviews message.
CREATE TABLE referee_reviews (
    place_key TEXT PRIMARY KEY,
    reviews   BYTEA
);
