package jupyter

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"strconv"
)

// Connection is the content of a connection file: where a kernel listens, and how messages are signed.
type Connection struct {
	Transport       string `json:"transport"` // "tcp" or "ipc"
	IP              string `json:"ip"`
	ShellPort       int    `json:"shell_port"`
	ControlPort     int    `json:"control_port"`
	StdinPort       int    `json:"stdin_port"`
	IOPubPort       int    `json:"iopub_port"`
	HeartbeatPort   int    `json:"hb_port"`
	SignatureScheme string `json:"signature_scheme"`
	Key             string `json:"key"` // empty turns signing off
}

// ReadConnection reads the connection file that Jupyter gives a kernel.
func ReadConnection(path string) (Connection, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return Connection{}, err
	}
	connection := Connection{Transport: "tcp", IP: "127.0.0.1", SignatureScheme: "hmac-sha256"}
	if err := json.Unmarshal(data, &connection); err != nil {
		return Connection{}, fmt.Errorf("%s is not a connection file: %w", path, err)
	}
	return connection, nil
}

func (c Connection) listen(port int) (net.Listener, error) {
	if port <= 0 {
		return nil, errors.New("the connection file gives no port")
	}
	switch c.Transport {
	case "tcp":
		return c.listenTCP(port)
	case "ipc":
		return listenUnix(c.IP + "-" + strconv.Itoa(port))
	}
	return nil, fmt.Errorf("transport %q is neither tcp nor ipc", c.Transport)
}

func (c Connection) listenTCP(port int) (net.Listener, error) {
	host := c.IP
	switch host {
	case "": // Go would take this for every interface
		return nil, errors.New("the connection file gives no ip")
	case "*":
		host = "0.0.0.0"
	}
	return net.Listen("tcp", net.JoinHostPort(host, strconv.Itoa(port)))
}

// listenUnix replaces the socket file that a killed kernel leaves behind.
func listenUnix(path string) (net.Listener, error) {
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSocket != 0 {
		if err := os.Remove(path); err != nil {
			return nil, err
		}
	}
	return net.Listen("unix", path)
}
