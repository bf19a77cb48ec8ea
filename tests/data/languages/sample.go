package shop

import (
	"fmt"
	web "net/http"
)

import "os"

// MaxItems bounds a cart.
const MaxItems = 10

const (
	// Small is the least.
	Small Size = iota
	Large
)

var (
	ErrEmpty = fmt.Errorf("empty")
	debug    bool
)

// Cart holds items.
type Cart[T any] struct {
	sync.Mutex
	Items []T `json:"items"` // in order
}

type (
	Size    int
	Handler = web.Handler
)

type Store interface {
	io.Closer
	// Get finds one.
	Get(id string) (*Item, error)
}

// Add appends an item.
func (c *Cart[T]) Add(item T) {
	const step = 1
	type local struct{}
}

func (Size) String() string { return os.Args[0] }

func newCart() *Cart[int] { return nil }

func TestAdd(t *testing.T) {}
