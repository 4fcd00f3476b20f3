package socket

import (
	"crypto/rand"
	"fmt"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/security/null"
)

const handshakeTimeout = 10 * time.Second

// Peer is one client's connection.
type Peer struct {
	Identity string

	conn       net.Conn
	inbox      *inbox
	outbox     *outbox
	subscribed atomic.Bool

	mu  sync.Mutex // zmq writes a message in pieces, which must not interleave
	zmq *zmq4.Conn
}

// guardedConn is what zmq4 sees of a connection.
type guardedConn struct {
	net.Conn
	inbox  *inbox
	outbox *outbox
}

func (c guardedConn) Read(p []byte) (int, error)  { return c.inbox.Read(p) }
func (c guardedConn) Write(p []byte) (int, error) { return c.outbox.Write(p) }

func newPeer(conn net.Conn) *Peer {
	return &Peer{conn: conn, inbox: newInbox(conn), outbox: newOutbox(conn)}
}

func (p *Peer) handshake(kind zmq4.SocketType) (err error) {
	defer panicAsError(&err)
	if err := p.conn.SetReadDeadline(time.Now().Add(handshakeTimeout)); err != nil {
		return err
	}
	p.zmq, err = zmq4.Open(guardedConn{p.conn, p.inbox, p.outbox}, null.Security(), kind, nil, true, nil)
	if err != nil {
		return err
	}
	if p.Identity = p.zmq.Peer.Meta["Identity"]; p.Identity == "" {
		p.Identity = rand.Text()
	}
	return p.conn.SetReadDeadline(time.Time{})
}

// receive returns the next message that is not a command of the transport.
func (p *Peer) receive() ([][]byte, error) {
	for {
		if err := p.inbox.fill(); err != nil {
			return nil, err
		}
		msg, err := p.decode()
		if err != nil || msg.Type != zmq4.CmdMsg {
			return msg.Frames, err
		}
	}
}

// decode parses the message in the inbox. It takes the lock because zmq4 answers pings as it reads.
func (p *Peer) decode() (msg zmq4.Msg, err error) {
	defer panicAsError(&err)
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.zmq.RecvMsg()
}

// Send queues a message. It waits only if the peer is far behind and still
// reading. A peer that is far behind and has stopped reading is disconnected.
func (p *Peer) Send(frames [][]byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.send(frames)
}

// Subscribe sends a greeting, and from then on all that is published.
func (p *Peer) Subscribe(greeting [][]byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.subscribed.Store(true)
	p.send(greeting)
}

func (p *Peer) send(frames [][]byte) {
	if p.zmq.SendMsg(zmq4.NewMsgFrom(frames...)) != nil {
		p.disconnect()
	}
}

func (p *Peer) disconnect() {
	p.outbox.close()
	p.conn.Close()
}

// panicAsError is deferred around zmq4's parsers, which panic on malformed input.
func panicAsError(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("malformed ZeroMQ data: %v", cause)
	}
}
