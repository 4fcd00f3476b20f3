// Package socket is the listening side of ZeroMQ, arranged so that no peer can
// crash the process, exhaust its memory or hold up another peer.
//
// zmq4's ready-made sockets share one queue and one handshake among all peers,
// so this package uses only its connections, with a queue for each.
package socket

import (
	"errors"
	"maps"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/go-zeromq/zmq4"
)

const (
	acceptRetry = 50 * time.Millisecond
	// linger is how long Close waits for peers to take what was sent to them.
	linger = 500 * time.Millisecond
)

// Handler receives a peer's messages, in order. Peers are served concurrently.
type Handler func(from *Peer, frames [][]byte)

// Socket is a listener and the peers that have connected to it.
type Socket struct {
	listener net.Listener
	kind     zmq4.SocketType

	mu     sync.Mutex
	peers  map[string]*Peer // by identity
	closed bool
}

// New returns a socket of the given kind. It accepts no peer until Serve is called.
func New(listener net.Listener, kind zmq4.SocketType) *Socket {
	return &Socket{listener: listener, kind: kind, peers: map[string]*Peer{}}
}

// Serve accepts peers until the socket is closed.
func (s *Socket) Serve(handle Handler) {
	for {
		conn, err := s.listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil { // out of descriptors, for now
			time.Sleep(acceptRetry)
			continue
		}
		go s.servePeer(conn, handle)
	}
}

func (s *Socket) servePeer(conn net.Conn, handle Handler) {
	peer := newPeer(conn)
	defer peer.disconnect()
	if peer.handshake(s.kind) != nil || !s.add(peer) {
		return
	}
	defer s.remove(peer)
	for {
		frames, err := peer.receive()
		if err != nil {
			return
		}
		handle(peer, frames)
	}
}

// add lets the newest connection with an identity win: a client that
// reconnects may leave its old connection half open.
func (s *Socket) add(peer *Peer) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.peers[peer.Identity] = peer
	return !s.closed
}

func (s *Socket) remove(peer *Peer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.peers[peer.Identity] == peer {
		delete(s.peers, peer.Identity)
	}
}

func (s *Socket) allPeers() []*Peer {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Values(s.peers))
}

// SendTo sends a message to the peer with an identity, and reports whether there is one.
func (s *Socket) SendTo(identity string, frames [][]byte) bool {
	s.mu.Lock()
	peer := s.peers[identity]
	s.mu.Unlock()
	if peer != nil {
		peer.Send(frames)
	}
	return peer != nil
}

// Publish sends a message to every subscribed peer. Peers filter topics themselves.
func (s *Socket) Publish(frames [][]byte) {
	for _, peer := range s.allPeers() {
		if peer.subscribed.Load() {
			peer.Send(frames)
		}
	}
}

// Close stops listening, gives peers a moment to take their messages, and disconnects them.
func (s *Socket) Close() {
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	s.listener.Close()
	deadline := time.Now().Add(linger)
	for _, peer := range s.allPeers() {
		peer.outbox.awaitEmpty(deadline)
		peer.disconnect()
	}
}
