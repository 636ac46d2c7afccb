package probes_test

import (
	"context"
	"net"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/engine/behavior/behaviortest"
)

// faultsOf gives, for each planted fault that breaks the contract itself, the probe that must fail.
var faultsOf = map[string]map[string]string{
	"rooms": {
		"wrong-password-accepted": "wrong-password", "guard-missing": "credential", "hash-echoed": "secrets",
		"capacity-filter-ignored": "filter", "search-ignored": "filter", "sort-direction-ignored": "sort", "pages-repeat": "pages",
		"longest-title-crashes": "boundary", "confirm-not-stored": "effect", "status-writable": "read-only", "agenda-mangled": "upload",
	},
	"depot": {
		"role-writable": "read-only", "any-token": "credential", "guard-missing": "credential", "category-filter-ignored": "filter",
		"price-sorted-as-text": "sort", "page-size-ignored": "pages", "pages-skip": "pages", "status-filter-ignored": "filter",
	},
}

func output(t *testing.T, binary string, args ...string) string {
	t.Helper()
	printed, err := exec.CommandContext(t.Context(), binary, args...).Output()
	if err != nil {
		t.Fatal(err)
	}
	return string(printed)
}

// probe starts an API of testdata/behavior, and judges it by its document alone.
func probe(t *testing.T, binary, fault, variant string, seed int64) *pb.Report {
	t.Helper()
	const token = "manager-token-for-tests"
	address := behaviortest.FreeAddress(t)
	_, port, _ := net.SplitHostPort(address)
	ctx, stop := context.WithCancel(t.Context())
	server := exec.CommandContext(ctx, binary, "--port", port, "--fault", fault, "--variant", variant)
	server.Env = []string{"DEPOT_MANAGER_TOKEN=" + token}
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { stop(); _ = server.Wait() }()
	for range 1000 {
		if connection, err := new(net.Dialer).DialContext(ctx, "tcp", address); err == nil {
			_ = connection.Close()
			break
		}
		time.Sleep(10 * time.Millisecond)
	}
	document := workspace.TextDocument("openapi.yaml", output(t, binary, "--print-openapi", "--variant", variant))
	basis := &pb.ValidateBehaviorRequest_Openapi{Openapi: document}
	request := &pb.ValidateBehaviorRequest{Url: "http://" + address, Seed: &seed, Basis: basis}
	if strings.HasSuffix(binary, "depot") {
		request.AuthEnv, request.Env = "MANAGER", map[string]string{"MANAGER": token}
	}
	return behaviortest.Run(t, request)
}

func fails(report *pb.Report, probe string) bool {
	return slices.ContainsFunc(behaviortest.With(report, pb.Status_STATUS_FAIL), func(id string) bool {
		return strings.HasPrefix(id, "probe-"+probe+"-")
	})
}

func TestEachFaultFailsItsProbe(t *testing.T) {
	for name, faults := range faultsOf {
		binary := behaviortest.Build(t, name)
		for fault, id := range faults {
			t.Run(name+"/"+fault, func(t *testing.T) {
				if report := probe(t, binary, fault, "", int64(len(fault))); !fails(report, id) {
					t.Errorf("no probe %s failed: %s", id, behaviortest.Describe(report))
				}
			})
		}
	}
}

// REFEREE_SEEDS=20 runs each variant on that many seeds.
func TestHonestVariantsPass(t *testing.T) {
	seeds, _ := strconv.Atoi(os.Getenv("REFEREE_SEEDS"))
	for name := range faultsOf {
		binary := behaviortest.Build(t, name)
		for i, line := range slices.Collect(strings.Lines(output(t, binary, "--list", "variants"))) {
			variant := strings.Fields(line)[0]
			t.Run(name+"/"+variant, func(t *testing.T) {
				for seed := range max(seeds, 1) {
					if report := probe(t, binary, "", variant, int64(100*i+seed)); report.GetVerdict() != pb.Verdict_VERDICT_PASS {
						t.Error(behaviortest.Describe(report))
					}
				}
			})
		}
	}
}
