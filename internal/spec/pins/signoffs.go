package pins

import (
	"fmt"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/yamltree"
)

type signOff struct {
	*pb.SignOff
	id, digest string
}

func (f *file) readSignOff(key, value *yamltree.Node) error {
	values, err := f.keys(value, "by", "note", "digest")
	if err != nil {
		return err
	}
	given := &pb.SignOff{By: strings.TrimSpace(values["by"].Text()), Note: values["note"].Text(), Location: key.Location(f.path)}
	if given.GetBy() == "" || values["digest"].Text() == "" {
		return f.refuse(key, "the sign-off of %s needs by, a person's name, and the digest that `referee check` prints", key.Text())
	}
	f.signOffs = append(f.signOffs, signOff{given, key.Text(), values["digest"].Text()})
	return nil
}

// SignOffForm writes a sign-off that lacks only a name, to be pasted into the pins.
func SignOffForm(requirement *pb.Requirement) string {
	return fmt.Sprintf("%s:\n  %s: {by: , digest: %q}", signOffsKey, keyOf(requirement), Digest(requirement))
}
