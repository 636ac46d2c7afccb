package store

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"

	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/service/reviews"
)

// Reviews gives the gate's open findings and acceptances, as this database keeps them.
func (s *Store) Reviews() reviews.Store { return reviewStore{s} }

type reviewStore struct{ *Store }

func placeKey(codeBase string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(codeBase))) }

func (s reviewStore) Path() string { return s.path }

func (s reviewStore) Read(ctx context.Context, codeBase string) (*pb.Reviews, error) {
	kept, err := scanReviews(s.db.QueryRowContext(ctx, "SELECT reviews FROM referee_reviews WHERE place_key = $1", placeKey(codeBase)))
	if errors.Is(err, sql.ErrNoRows) {
		return &pb.Reviews{}, nil
	}
	return kept, err
}

func (s reviewStore) Update(ctx context.Context, codeBase string, change func(*pb.Reviews) error) error {
	key := placeKey(codeBase)
	return s.transact(ctx, func(tx *sql.Tx) error {
		// The write locks the row, new or not, so that no other update comes between.
		kept, err := scanReviews(tx.QueryRowContext(ctx, `INSERT INTO referee_reviews (place_key) VALUES ($1)
			ON CONFLICT (place_key) DO UPDATE SET reviews = referee_reviews.reviews RETURNING reviews`, key))
		if err != nil {
			return err
		}
		if err := change(kept); err != nil {
			return err
		}
		encoded, err := proto.Marshal(kept)
		switch {
		case err != nil:
		case len(encoded) == 0:
			_, err = tx.ExecContext(ctx, "DELETE FROM referee_reviews WHERE place_key = $1", key)
		default:
			_, err = tx.ExecContext(ctx, "UPDATE referee_reviews SET reviews = $2 WHERE place_key = $1", key, encoded)
		}
		return err
	})
}

func scanReviews(row scanner) (*pb.Reviews, error) {
	var encoded []byte
	if err := row.Scan(&encoded); err != nil {
		return nil, err
	}
	kept := &pb.Reviews{}
	return kept, proto.Unmarshal(encoded, kept)
}
