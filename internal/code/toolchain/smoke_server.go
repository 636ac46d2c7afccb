package toolchain

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/proc"
)

// Server is a program that should listen and answer.
type Server struct {
	// Command starts it. "{port}" in its arguments and variables is the port to
	// listen on, as is PORT. Its Timeout is the time to come up in.
	Command proc.Command
	// URL, if set, is the loopback address that must answer 200. It may hold "{port}".
	URL string
	// HealthPaths are its health routes. By default they are looked for in the project's source.
	HealthPaths []string
	// AnyProtocol lets a server with no health route pass if it listens and speaks no HTTP, as with gRPC.
	AnyProtocol bool
}

const (
	pollInterval = 40 * time.Millisecond
	// A server may open its health port after another, and may say 503 while it warms up.
	settleTime   = 1500 * time.Millisecond
	warmUpTime   = 15 * time.Second
	longestVisit = 24 * time.Hour
)

// ProbeServer starts a server, wants 200 from its health path, and stops it with its group.
func ProbeServer(ctx context.Context, project *Project, server Server) Outcome {
	name, limit := label(server.Command), project.startLimit(server.Command)
	p, err := newServerProbe(ctx, project, server)
	if err != nil {
		return Outcome{Tool: name, Blocked: err.Error()}
	}
	if project.Progress != nil {
		project.Progress("starting " + name)
	}
	command := project.Command(withPort(server.Command, p.port))
	if command.Timeout = 2 * limit; project.Visit != nil { // The probe gives up first.
		command.Timeout = longestVisit
	}
	if p.process, err = proc.Start(ctx, command); err != nil {
		return Outcome{Tool: name, Blocked: fmt.Sprintf("%s could not be started: %v", name, err)}
	}
	last, exited := p.await(ctx, limit)
	if project.Visit != nil && last.good && last.status != noAnswer {
		p.visit(project, last)
	}
	result := p.process.Stop()
	outcome := Outcome{Tool: name, Output: result.Output()}
	switch {
	case ctx.Err() != nil:
		outcome.Blocked = name + " was stopped: " + ctx.Err().Error()
	case last.good && p.isStranger(ctx, last.address), !last.good && portTaken().MatchString(outcome.Output):
		outcome.Blocked = "another program has the port of " + name + "; stop that, or have the server listen on $PORT"
	case last.good && last.status >= http.StatusBadRequest: // It is up, and nothing shows that it is well.
		outcome.Problems = []Problem{{Code: name, Warning: true, Message: name + ": " + last.text}}
	case last.good:
		outcome.Tool += ": " + last.text
	case exited && result.ExitCode == proc.ShellNotFound:
		outcome.Blocked = "a program is not installed: " + Failure(name, result).Message
	case exited:
		outcome.Problems = []Problem{{Code: ServerExited, Message: "the server did not stay up: " + Failure(name, result).Message}}
	case last.text == "":
		outcome.Problems = []Problem{{Code: name, Message: fmt.Sprintf("%s did not listen on a loopback port within %s", name, limit)}}
	default:
		outcome.Problems = []Problem{{Code: name, Message: name + ": " + last.text}}
	}
	return outcome
}

// ServerExited is the code of the problem with a server that ended by itself.
const ServerExited = "server-exited"

var usageText = lazy.Regexp(`(?im)^[\W\d]*usage\b|\bsubcommands?\b|\b(?:expected|missing) (?:a )?command\b`)

// Exited reports whether a program that was started as a server ended by itself.
func (o Outcome) Exited() bool { return len(o.Problems) == 1 && o.Problems[0].Code == ServerExited }

// WantsArguments reports whether a program that was started as a server printed its usage and ended, as a CLI does.
func (o Outcome) WantsArguments() bool {
	return o.Exited() && usageText().MatchString(o.Output)
}

var portTaken = lazy.Regexp(
	`(?i)address already in use|EADDRINUSE|AddrInUse|port \d+ (?:was|is) (?:already )?in use|only one usage of each socket`)

func withPort(command proc.Command, port string) proc.Command {
	command.Args, command.Env = slices.Clone(command.Args), append([]string{"PORT={port}"}, command.Env...)
	for _, words := range [][]string{command.Args, command.Env} {
		for i := range words {
			words[i] = strings.ReplaceAll(words[i], "{port}", port)
		}
	}
	return command
}

type serverProbe struct {
	health
	// port was free before the server started.
	port string
	// configured is nil unless the user gave the URL.
	configured *url.URL
	process    *proc.Process
}

func newServerProbe(ctx context.Context, project *Project, server Server) (*serverProbe, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("there is no free port: %w", err)
	}
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	listener.Close()
	p := &serverProbe{port: port}
	if server.URL == "" {
		p.health = newHealth(project, server)
		return p, nil
	}
	p.configured, err = url.Parse(strings.ReplaceAll(server.URL, "{port}", port))
	if err != nil || !isLoopback(p.configured.Hostname()) || p.configured.Port() == "" || !strings.HasPrefix(p.configured.Scheme, "http") {
		return nil, fmt.Errorf("the smoke URL must be a loopback address with a port, such as http://localhost:{port}/health")
	}
	if p.port = p.configured.Port(); accepts(ctx, p.configured.Host) {
		return nil, fmt.Errorf("another program listens on %s already; stop it, or put {port} in the URL", p.configured.Host)
	}
	return p, nil
}

// visit never names a port that the server only printed, since another program may have it.
func (p *serverProbe) visit(project *Project, last answer) {
	if p.configured != nil {
		project.Visit(p.configured.Scheme + "://" + p.configured.Host)
	} else if !strings.HasPrefix(last.address, "localhost:") || last.address == "localhost:"+p.port {
		project.Visit("http://" + last.address)
	}
}

// await asks until the answer is good, the server exits, or a bad answer has had time to mend.
func (p *serverProbe) await(ctx context.Context, limit time.Duration) (last answer, exited bool) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var firstAnswer time.Time
	for {
		if next := p.ask(ctx); next.good || next.text != "" && ctx.Err() == nil {
			if last = next; firstAnswer.IsZero() {
				firstAnswer = time.Now()
			}
			if last.good || time.Since(firstAnswer) > last.patience {
				return last, false
			}
		}
		select {
		case <-p.process.Done():
			return last, true
		case <-ctx.Done():
			return last, false
		case <-time.After(pollInterval + last.patience/20):
		}
	}
}

func (p *serverProbe) ask(ctx context.Context) (best answer) {
	if p.configured != nil {
		if !accepts(ctx, p.configured.Host) {
			return answer{}
		}
		return wantOK(p.configured.Path, statusOf(ctx, p.configured.String()))
	}
	for _, address := range p.addresses(ctx) {
		if !accepts(ctx, address) {
			continue
		}
		next := p.check(ctx, "http://"+address)
		if next.address = address; next.good {
			return next
		} else if best.text == "" || best.status == noAnswer {
			best = next
		}
	}
	return best
}

var printedPort = lazy.Regexp(`(?i)(?:listen|running|serving|started|local)[^\n]*?(?:[\w\] ]:|port:? )(\d{4,5})\b`)

// addresses gives where the server listens or, if the system does not tell, where it was told to and says it does.
func (p *serverProbe) addresses(ctx context.Context) []string {
	addresses, known := p.process.Listening(ctx)
	if known {
		return addresses
	}
	ports := []string{p.port}
	for _, match := range printedPort().FindAllStringSubmatch(p.process.Output(), 4) {
		if _, err := strconv.ParseUint(match[1], 10, 16); err == nil {
			ports = append(ports, match[1])
		}
	}
	return lists.Prefixed("localhost:", ports)
}

// isStranger reports whether a port that the server only printed is open after it has stopped.
func (p *serverProbe) isStranger(ctx context.Context, address string) bool {
	return strings.HasPrefix(address, "localhost:") && address != "localhost:"+p.port && accepts(ctx, address)
}
