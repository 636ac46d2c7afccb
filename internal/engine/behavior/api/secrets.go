package api

import (
	"context"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

var (
	hashForm = lazy.Regexp(`^(\$(2[abxy]?|argon2(id|i|d)|scrypt|pbkdf2[\w-]*|[156y])\$|(pbkdf2|scrypt|argon2|bcrypt)[\w-]*[$:])\S{16,}$`)
	// hashName matches a folded name.
	hashName = lazy.Regexp(`^(hashed|encrypted|crypted)?(password|passwd|pwd|pw|pass)(hash|digest|salt)?$|^salt$`)
)

// hidesPassword checks that an answer shows neither a password nor what looks like the hash of one. It never quotes either.
func (d *driver) hidesPassword(template step.Template) step.Work {
	const shortest = 8
	return func(_ context.Context, scene *step.Scene) error {
		password := scene.Fill(template)
		short, long := sha256.Sum256([]byte(password)), sha512.Sum512([]byte(password))
		forms := []string{
			password, base64.StdEncoding.EncodeToString([]byte(password)), hex.EncodeToString(short[:]), hex.EncodeToString(long[:]),
		}
		shows := func(value string) bool { return password != "" && text.ContainsAny(value, forms...) }
		var names []string
		step.EachLeaf("the body", d.last.value, func(name string, leaf any) {
			value, _ := leaf.(string)
			isMasked := len(strings.Trim(value, "*•xX")) < shortest ||
				text.ContainsAny(strings.ToLower(value), "redacted", "hidden", "filtered", " ")
			if shows(value) || hashForm().MatchString(value) || hashName().MatchString(text.Fold(name)) && !isMasked {
				d.learn(value)
				names = append(names, name)
			}
		})
		if names == nil && shows(d.last.text) {
			names = []string{"the body"}
		}
		if names != nil {
			return step.Fail("%s shows a password or its hash, in %s", d.last, scene.Show(slices.Min(names)))
		}
		return nil
	}
}
