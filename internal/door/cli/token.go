package cli

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/door/server"
)

const tokenVariable = "REFEREE_TOKEN"

func tokenFromEnvironment() (string, error) {
	token := strings.TrimSpace(os.Getenv(tokenVariable))
	if strings.ContainsFunc(token, func(r rune) bool { return r < ' ' || r > '~' }) {
		return "", refusal.Invalid("%s may hold only printable ASCII characters", tokenVariable)
	}
	return token, nil
}

func tokenFile() (string, error) {
	folder, err := os.UserConfigDir()
	if err != nil {
		return "", refusal.Invalid("there is no folder for the token (%v); set %s", err, tokenVariable)
	}
	return filepath.Join(folder, "referee", "token"), nil
}

// clientToken offers the saved token only to this machine, whose server made it.
func clientToken(hostPort string) (string, error) {
	token, err := tokenFromEnvironment()
	if token != "" || err != nil || !server.IsLoopback(hostPort) {
		return token, err
	}
	path, err := tokenFile()
	if err != nil {
		return "", err
	}
	if token, err = readToken(path); errors.Is(err, fs.ErrNotExist) {
		return "", refusal.Invalid("there is no token for %s: set %s to the server's token", hostPort, tokenVariable)
	}
	return token, err
}

// serverToken gives the token, and where it is kept.
func serverToken() (token, origin string, err error) {
	if token, err = tokenFromEnvironment(); token != "" || err != nil {
		return token, tokenVariable, err
	}
	path, err := tokenFile()
	if err != nil {
		return "", "", err
	}
	if token, err = readToken(path); errors.Is(err, fs.ErrNotExist) {
		if err := createToken(path); err != nil && !errors.Is(err, fs.ErrExist) {
			return "", "", refusal.Invalid("cannot save a token (%v); set %s", err, tokenVariable)
		}
		token, err = readToken(path)
	}
	return token, path, err
}

// scopedTokens reads the file that --tokens names, if any.
func scopedTokens(path, mainToken string) ([]server.Token, error) {
	if path == "" {
		return nil, nil
	}
	content, err := os.ReadFile(path) // It may be a pipe from a keeper of secrets.
	if err != nil {
		return nil, refusal.Invalid("--tokens: %v", err)
	}
	text, err := workspace.Text(&pb.Document{Path: path, Content: &pb.Document_Data{Data: content}})
	if err != nil {
		return nil, err
	}
	return server.ParseTokens(path, text, mainToken)
}

func createToken(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(rand.Text() + "\n")
	return errors.Join(err, file.Close())
}

func readToken(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	// Windows has no such modes; there the user's own folder keeps others out.
	if runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
		return "", refusal.Invalid("%s can be read by other users; delete it to get a new token, or run chmod 600 on it", path)
	}
	content, err := os.ReadFile(path)
	if token := strings.TrimSpace(string(content)); token != "" {
		return token, nil
	}
	return "", errors.Join(refusal.Invalid("%s holds no token that can be read; delete it to get a new one", path), err)
}
