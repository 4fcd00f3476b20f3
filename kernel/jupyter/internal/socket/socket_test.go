package socket

import (
	"bytes"
	"io"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/security/null"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// serveEcho starts a socket that subscribes a peer and returns its message to its identity.
func serveEcho(t *testing.T) *Socket {
	s := New(must(net.Listen("tcp", "127.0.0.1:0")), zmq4.Router)
	go s.Serve(func(from *Peer, frames [][]byte) {
		from.subscribed.Store(true)
		s.SendTo(from.Identity, frames)
	})
	t.Cleanup(s.Close)
	return s
}

func dialRaw(t *testing.T, s *Socket) net.Conn {
	conn := must(net.Dial("tcp", s.listener.Addr().String()))
	t.Cleanup(func() { conn.Close() })
	must(0, conn.SetDeadline(time.Now().Add(time.Minute)))
	return conn
}

func dial(t *testing.T, s *Socket, identity string) *zmq4.Conn {
	return must(zmq4.Open(dialRaw(t, s), null.Security(), zmq4.Dealer, zmq4.SocketIdentity(identity), false, nil))
}

func expect(t *testing.T, conn *zmq4.Conn, want string) {
	t.Helper()
	if got := string(must(conn.RecvMsg()).Bytes()); got != want {
		t.Fatalf("got %.20q, want %q", got, want)
	}
}

func expectEcho(t *testing.T, conn *zmq4.Conn) {
	t.Helper()
	must(0, conn.SendMsg(zmq4.NewMsgString("echo")))
	expect(t, conn, "echo")
}

func TestAnOversizedMessageIsSkipped(t *testing.T) {
	conn := dial(t, serveEcho(t), "")
	half := make([]byte, MaxMessage/2)
	must(0, conn.SendMsg(zmq4.NewMsgFrom(half, half, []byte("tail"))))
	must(0, conn.SendMsg(zmq4.NewMsgFrom(make([][]byte, maxFrames+1)...)))
	expectEcho(t, conn)
}

func TestBrokenPeersHarmNobody(t *testing.T) {
	s := serveEcho(t)
	dialRaw(t, s) // never speaks
	greeting := "\xff" + strings.Repeat("\x00", 8) + "\x7f\x03\x00NULL" + strings.Repeat("\x00", 48)
	for _, data := range []string{
		strings.Repeat("GET / HTTP/1.1\r\n", 8),
		greeting[:20],
		greeting + "\x04\x08\x05READY\x01x",               // a property cut short
		greeting + "\x04\x06\x05READY",                    // no socket type
		greeting + "\x06\x7f\xff\xff\xff\xff\xff\xff\xff", // a frame of 2⁶³ bytes
	} {
		conn := dialRaw(t, s)
		must(io.WriteString(conn, data))
		must(0, conn.(*net.TCPConn).CloseWrite())
		if _, err := io.Copy(io.Discard, conn); err != nil && err.(net.Error).Timeout() { //nolint:errorlint // never wrapped
			t.Errorf("%q was not disconnected", data)
		}
	}
	expectEcho(t, dial(t, s, ""))
}

func TestPingsAreAnswered(t *testing.T) {
	conn := dial(t, serveEcho(t), "")
	must(0, conn.SendCmd(zmq4.CmdPing, []byte{0, 0}))
	if name := must(conn.RecvCmd()).Name; name != zmq4.CmdPong {
		t.Fatalf("got %s", name)
	}
	expectEcho(t, conn)
}

func TestTheNewestConnectionWithAnIdentityWins(t *testing.T) {
	s := serveEcho(t)
	old := dial(t, s, "same")
	expectEcho(t, old)
	newest := dial(t, s, "same")
	expectEcho(t, newest)
	must(0, old.SendMsg(zmq4.NewMsgString("from the old one")))
	expect(t, newest, "from the old one")
}

func TestAStalledPeerIsDroppedAndTheOthersMissNothing(t *testing.T) {
	s := serveEcho(t)
	stalled, reading := dial(t, s, "stalled"), dial(t, s, "reading")
	expectEcho(t, stalled)
	expectEcho(t, reading)

	const size = 1 << 20
	const count = maxBacklog/size + 48 // the system's buffers take some
	go func() {
		for i := range count {
			s.Publish([][]byte{bytes.Repeat([]byte{byte(i)}, size)})
		}
	}()
	for i := range count {
		if frame := must(reading.RecvMsg()).Frames[0]; len(frame) != size || frame[size-1] != byte(i) {
			t.Fatalf("message %d is wrong", i)
		}
	}
	for range count {
		if _, err := stalled.RecvMsg(); err != nil {
			return
		}
	}
	t.Fatal("everything was kept for the stalled peer")
}
