package probes_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/engine/behavior/behaviortest"
)

type artPrint struct {
	ID       int    `json:"id"`
	Status   string `json:"status"`
	Name     string `json:"name"`
	Price    int    `json:"price"`
	Stock    *int   `json:"stock"`
	Framed   *bool  `json:"framed"`
	Supplier string `json:"supplier,omitempty"`
	image    []byte
}

// gallery serves testdata/prints.yaml, which has the forms that the larger APIs lack.
type gallery struct {
	sync.Mutex
	fault  string
	prints []*artPrint
}

func (g *gallery) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	g.Lock()
	defer g.Unlock()
	status, reply := g.answer(r)
	content, isImage := reply.([]byte)
	if w.Header().Set("Content-Type", "image/png"); !isImage {
		w.Header().Set("Content-Type", "application/json")
		content, _ = json.Marshal(reply)
	}
	w.WriteHeader(status)
	_, _ = w.Write(content)
}

func (g *gallery) answer(r *http.Request) (int, any) {
	id, _ := strconv.Atoi(strings.Split(r.URL.Path+"/", "/")[2])
	switch action := path.Base(r.URL.Path); {
	case action == "prints" && r.Method == http.MethodGet:
		return http.StatusOK, g.list(r)
	case action == "prints":
		return g.create(r)
	case id < 1 && g.fault == "odd id crashes":
		return http.StatusInternalServerError, nil
	case id < 1 || id > len(g.prints):
		return http.StatusNotFound, nil
	default:
		return g.act(r, action, g.prints[id-1])
	}
}

func (g *gallery) act(r *http.Request, action string, p *artPrint) (int, any) {
	switch {
	case action == "cancel" && g.fault == "cancel stores nothing":
	case action == "cancel":
		p.Status = "cancelled"
	case action == "withdraw":
		p.Status = "hidden"
	case r.Method == http.MethodPut:
		file, header, err := r.FormFile("file")
		if err != nil || header.Header.Get("Content-Type") != "image/png" {
			return http.StatusUnsupportedMediaType, nil
		}
		if p.image, _ = io.ReadAll(file); g.fault == "image is cut" {
			p.image = p.image[:100]
		}
	case action != "image":
		return http.StatusOK, p
	case p.image == nil:
		return http.StatusNotFound, nil
	default:
		return http.StatusOK, p.image
	}
	return http.StatusNoContent, nil
}

func (g *gallery) create(r *http.Request) (int, any) {
	p, longest := &artPrint{}, 30
	if g.fault == "longest name refused" {
		longest--
	}
	if json.NewDecoder(r.Body).Decode(p) != nil || p.Name == "" || utf8.RuneCountInString(p.Name) > longest || p.Price < 1 ||
		p.Stock == nil || *p.Stock < 0 || p.Framed == nil {
		return http.StatusBadRequest, nil
	}
	if g.fault != "supplier echoed" {
		p.Supplier = ""
	}
	if p.Status != "" && g.fault == "refuses what is read-only" {
		return http.StatusBadRequest, nil
	}
	p.ID, p.Status, g.prints = len(g.prints)+1, "open", append(g.prints, p)
	return http.StatusCreated, p
}

func (g *gallery) list(r *http.Request) []*artPrint {
	query := r.URL.Query()
	query.Del(strings.TrimSuffix(g.fault, " ignored"))
	most, err := strconv.Atoi(query.Get("max_price"))
	if g.fault == "bound left out" {
		most--
	}
	listed := slices.DeleteFunc(append([]*artPrint{}, g.prints...), func(p *artPrint) bool {
		return err == nil && p.Price > most || query.Has("framed") && query.Get("framed") != strconv.FormatBool(*p.Framed) ||
			query.Get("in_stock") == "true" && *p.Stock == 0 || query.Get("from") > "2030"
	})
	sign := map[string]int{"price": 1, "-price": -1}[query.Get("sort")]
	slices.SortStableFunc(listed, func(a, b *artPrint) int { return sign * (a.Price - b.Price) })
	return listed
}

func TestOtherFormsOfFilterActionAndUpload(t *testing.T) {
	document, err := workspace.Read("testdata/prints.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for fault, id := range map[string]string{
		"none": "", "refuses what is read-only": "", "framed ignored": "filter", "in_stock ignored": "filter", "max_price ignored": "filter",
		"bound left out": "filter", "from ignored": "filter", "sort ignored": "sort", "cancel stores nothing": "effect",
		"image is cut": "upload", "supplier echoed": "secrets", "longest name refused": "boundary", "odd id crashes": "boundary",
	} {
		t.Run(fault, func(t *testing.T) {
			server := httptest.NewServer(&gallery{fault: fault})
			defer server.Close()
			basis := &pb.ValidateBehaviorRequest_Openapi{Openapi: document}
			report := behaviortest.Run(t, &pb.ValidateBehaviorRequest{Basis: basis, Url: server.URL, Seed: new(int64(1))})
			if id == "" && report.GetVerdict() != pb.Verdict_VERDICT_PASS || id != "" && !fails(report, id) {
				t.Errorf("want a failure of %q: %s", id, behaviortest.Describe(report))
			}
		})
	}
}
