package proc

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"
)

// capture keeps the start and the end of a stream, where tools say the most.
type capture struct {
	mutex      sync.Mutex
	half       int
	head, tail []byte
	dropped    int
}

func newCapture(limit int) *capture { return &capture{half: limit / 2} }

func (c *capture) Write(p []byte) (int, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	room := min(c.half-len(c.head), len(p))
	c.head, c.tail = append(c.head, p[:room]...), append(c.tail, p[room:]...)
	if surplus := len(c.tail) - c.half; surplus > 0 {
		c.tail, c.dropped = c.tail[surplus:], c.dropped+surplus
	}
	return len(p), nil
}

// String gives valid UTF-8, which a protobuf string must be.
func (c *capture) String() string {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	gap := ""
	if c.dropped > 0 {
		gap = fmt.Sprintf("\n[%d bytes left out]\n", c.dropped)
	}
	return strings.ToValidUTF8(string(c.head)+gap+string(c.tail), "\ufffd")
}

// pipes carries a child's output. With os/exec's own, waiting for the child
// would also wait for a grandchild that keeps them open.
type pipes struct {
	readers []*os.File
	copying sync.WaitGroup
}

func startPiped(child *exec.Cmd, stdout, stderr io.Writer, start func() error) (*pipes, error) {
	p := &pipes{}
	for _, stream := range []struct {
		from *io.Writer
		to   io.Writer
	}{{&child.Stdout, stdout}, {&child.Stderr, stderr}} {
		reader, writer, err := os.Pipe()
		if err != nil {
			return nil, err
		}
		defer writer.Close() // The child has its own copy.
		*stream.from, p.readers = writer, append(p.readers, reader)
		p.copying.Go(func() {
			defer reader.Close()
			_, _ = io.Copy(stream.to, reader) // It fails only when drain gives up.
		})
	}
	return p, start()
}

// drain reads what is left, for a bounded time.
func (p *pipes) drain() {
	giveUp := time.AfterFunc(patience, func() {
		for _, reader := range p.readers {
			reader.Close()
		}
	})
	defer giveUp.Stop()
	p.copying.Wait()
}
