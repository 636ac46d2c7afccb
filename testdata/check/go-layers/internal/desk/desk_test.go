package desk

import (
	"errors"
	"strings"
	"testing"
)

func TestOpen(t *testing.T) {
	tests := []struct {
		name, subject, priority string
		want                    Ticket
		wantErr                 error
	}{
		{name: "plain", subject: "Printer", priority: "high", want: Ticket{ID: 1, Subject: "Printer", Priority: "high"}},
		{name: "padded", subject: " Printer ", priority: "low", want: Ticket{ID: 1, Subject: "Printer", Priority: "low"}},
		{name: "unranked", subject: "Printer", want: Ticket{ID: 1, Subject: "Printer", Priority: "normal"}},
		{name: "blank", subject: "", wantErr: ErrInvalid},
		{name: "wordy", subject: strings.Repeat("x", 121), wantErr: ErrInvalid},
		{name: "odd", subject: "Printer", priority: "asap", wantErr: ErrInvalid},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			got, err := New(Memory{}).Open(tt.subject, tt.priority)
			if got != tt.want || !errors.Is(err, tt.wantErr) {
				t.Errorf("got %v, %v", got, err)
			}
		})
	}
}

func TestQueue(t *testing.T) {
	s := New(Memory{1: {ID: 1, Priority: "low"}, 2: {ID: 2, Priority: "high"}, 3: {ID: 3, Priority: "high", Closed: true}})
	if queue := s.Queue(10); len(queue) != 2 || queue[0].ID != 2 {
		t.Errorf("got %v", queue)
	}
}
