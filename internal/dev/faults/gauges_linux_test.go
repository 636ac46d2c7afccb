package faults_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"
)

func (s *server) procFile(name string) string {
	s.tb.Helper()
	content, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", s.process.Process.Pid, name))
	must(s.tb, err)
	return string(content)
}

// statistics gives the fields of proc_pid_stat(5), from the state on.
func (s *server) statistics() []string {
	_, fields, _ := strings.Cut(s.procFile("stat"), ") ")
	return strings.Fields(fields)
}

func (s *server) cpuTime() time.Duration {
	const user, system, tick = 11, 12, 10 * time.Millisecond
	fields := s.statistics()
	return time.Duration(s.number(fields[user])+s.number(fields[system])) * tick
}

func (s *server) peakMegabytes() float64 {
	return s.figure(s.procFile("status"), "VmHWM:") * 1024 / 1e6
}

func (s *server) goroutines(ctx context.Context) float64 {
	s.tb.Helper()
	body := s.get(ctx, "/metrics")
	defer body.Close()
	metrics, err := io.ReadAll(body)
	must(s.tb, err)
	return s.figure(string(metrics), "go_goroutines")
}

// get makes a REST call on a connection of its own.
func (s *server) get(ctx context.Context, route string) io.ReadCloser {
	s.tb.Helper()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+*s.address.Load()+route, http.NoBody)
	must(s.tb, err)
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	must(s.tb, err)
	if response.StatusCode != http.StatusOK {
		s.tb.Fatalf("GET %s: %s", route, response.Status)
	}
	return response.Body
}

// figure reads the number on the line that begins with a name.
func (s *server) figure(lines, name string) float64 {
	s.tb.Helper()
	found := regexp.MustCompile(`(?m)^` + name + `\s+(\S+)`).FindStringSubmatch(lines)
	if found == nil {
		s.tb.Fatalf("no %s in:\n%s", name, lines)
	}
	return s.number(found[1])
}

func (s *server) number(text string) float64 {
	s.tb.Helper()
	number, err := strconv.ParseFloat(text, 64)
	must(s.tb, err)
	return number
}
