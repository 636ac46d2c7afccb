package infer

import (
	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

// longestEntity is the most words of an entity's name that a mention is matched on.
const longestEntity = 4

// Entities finds a source's key entities by the names that prose calls them.
type Entities struct {
	byName map[string]*pb.Entity
	// byHead has nil for a last word that several entities share.
	byHead map[string]*pb.Entity
}

// IndexEntities indexes the entities of a source.
func IndexEntities(src *pb.Source) Entities {
	index := Entities{byName: map[string]*pb.Entity{}, byHead: map[string]*pb.Entity{}}
	for _, entity := range src.GetEntities() {
		name := EntityName(entity)
		if index.byName[name.String()] != nil {
			continue
		}
		index.byName[name.String()] = entity
		if _, shared := index.byHead[name.Head()]; shared {
			entity = nil
		}
		index.byHead[name.Head()] = entity
	}
	return index
}

// EntityName gives the words of an entity's name, in the singular.
func EntityName(entity *pb.Entity) english.Name {
	return english.NameOf(SchemaName(entity.GetName())).Singular()
}

// Named gives the entity with exactly this name, in either number, or nil.
func (e Entities) Named(name english.Name) *pb.Entity { return e.byName[name.Singular().String()] }

// Find gives the entity that a name ends in ("draft orders"), or that it is short for ("item"), or nil.
func (e Entities) Find(name english.Name) *pb.Entity {
	name = name.Singular()
	for count := min(len(name), longestEntity); count > 0; count-- {
		if entity := e.byName[name.Last(count).String()]; entity != nil {
			return entity
		}
	}
	if len(name) == 1 {
		return e.byHead[name.Head()]
	}
	return nil
}

// mentioned gives the entities that the words name, in order.
func (e Entities) mentioned(words english.Words) []*pb.Entity {
	var found []*pb.Entity
	seen := map[*pb.Entity]bool{nil: true}
	name := words.Name()
	for i := range name {
		if entity := e.Find(name[max(i+1-longestEntity, 0) : i+1]); !seen[entity] {
			seen[entity], found = true, append(found, entity)
		}
	}
	return found
}
