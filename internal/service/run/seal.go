package run

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
)

// Request gives a run's encoded request, or nil once the run has ended.
func (m *Manager) Request(ctx context.Context, run *pb.Run) ([]byte, error) {
	stored, err := m.store.Request(ctx, run.GetId())
	if err != nil || stored == nil {
		return nil, m.explain(ctx, err, run.GetId())
	}
	return m.unseal(run, stored)
}

func (m *Manager) sealer() cipher.AEAD {
	// None of these can fail with a key of this length.
	const keyBytes = 32
	key, _ := hkdf.Key(sha256.New, []byte(m.config.Secret), nil, "referee run requests", keyBytes)
	block, _ := aes.NewCipher(key)
	sealer, _ := cipher.NewGCMWithRandomNonce(block)
	return sealer
}

func (m *Manager) unseal(run *pb.Run, stored []byte) ([]byte, error) {
	if !m.config.Handling[run.GetEngine()].HoldsSecrets {
		return stored, nil
	}
	request, err := m.sealer().Open(nil, nil, stored, []byte(run.GetId()))
	if err != nil {
		return nil, refusal.Invalid(
			"the worker cannot read the request; servers that share a database need the same REFEREE_RUN_KEY")
	}
	return request, nil
}
