package proxy

import (
	"context"
	"os"
	"os/signal"
	"time"
)

// A proxy's fields belong to its one loop.
type proxy struct {
	jupyter, gonb         side
	process               *os.Process // GoNB
	self, session, source string

	queue   []*message // requests to execute
	running *execution
	// ready is true once the notebook's go.mod and imports know the library.
	ready       bool
	fetches     bool   // a cell has imported an outside module
	libraryCell string // the id of the cell whose output holds ECharts
	secrets     secrets
	memory      *memory
}

func (p *proxy) serve(ctx context.Context) {
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	parent := os.Getppid()
	tick := time.NewTicker(100 * time.Millisecond)
	defer tick.Stop()
	for {
		select {
		case m := <-p.jupyter.shell.in:
			p.request(m)
		case m := <-p.jupyter.control.in:
			if shutDown := p.control(m); shutDown {
				return
			}
		case m := <-p.jupyter.stdin.in:
			p.gonb.stdin.send(m)
		case m := <-p.gonb.shell.in:
			p.reply(m)
		case m := <-p.gonb.stdin.in:
			p.jupyter.stdin.send(m)
		case m := <-p.gonb.iopub.in:
			p.output(m)
		case <-interrupts:
			p.interrupt()
		case <-tick.C:
			if os.Getppid() != parent && os.Getenv("JPY_PARENT_PID") != "" {
				return // Jupyter has died
			}
			if p.running != nil && p.running.interrupted { // one during compilation is lost
				p.interruptGoNB()
			}
		case <-ctx.Done():
			return
		}
	}
}

// viaControl starts the route of a request whose reply must go back on the control channel.
var viaControl = []byte("control")

func (p *proxy) control(m *message) (shutDown bool) {
	switch m.kind {
	case "interrupt_request":
		p.interrupt()
		p.jupyter.control.send(m.child("interrupt_reply", object{"status": "ok"}))
	case "shutdown_request":
		restart := m.fields()["restart"] == true
		if !restart {
			p.memory.forget()
		}
		p.jupyter.control.send(m.child("shutdown_reply", object{"status": "ok", "restart": restart}))
		return true
	case "kernel_info_request": // GoNB answers on the shell channel, whichever it is asked on
		m.route = append([][]byte{viaControl}, m.route...)
		p.gonb.shell.send(m)
	}
	return false
}

func (p *proxy) request(m *message) {
	switch m.kind {
	case "execute_request":
		p.queue = append(p.queue, m)
		p.startNext()
	case "complete_request", "inspect_request":
		if kind, content := assist(m); content != nil {
			p.answer(m, kind, content)
			return
		}
		m.set(object{"code": blankEmptyCommands(m.text("code"))})
		p.gonb.shell.send(m)
	case "is_complete_request": // GoNB never answers these two
		p.answer(m, "is_complete_reply", object{"status": "unknown"})
	case "history_request":
		p.answer(m, "history_reply", object{"status": "ok", "history": []any{}})
	default:
		p.gonb.shell.send(m)
	}
}

// answer replies without GoNB.
func (p *proxy) answer(m *message, kind string, content object) {
	p.publish(m.child("status", object{"execution_state": "busy"}))
	p.jupyter.shell.send(m.child(kind, content))
	p.publish(m.child("status", object{"execution_state": "idle"}))
}

func (p *proxy) publish(m *message) {
	if m.kind != "execute_input" {
		m.content = p.secrets.hide(m.content)
	}
	p.jupyter.iopub.send(m)
}

func (p *proxy) reply(m *message) {
	switch e := p.running; {
	case e != nil && m.parentID == e.request.id:
		e.reply = m
		p.finish()
	case len(m.route) > 0 && string(m.route[0]) == string(viaControl):
		m.route = m.route[1:]
		p.jupyter.control.send(m)
	case len(m.route) > 0: // else it answers the proxy's own question
		p.jupyter.shell.send(m)
	}
}

func (p *proxy) interrupt() {
	if p.running != nil {
		p.running.interrupted = true
		p.running.interruptMagic()
		p.interruptGoNB()
	}
}

func (p *proxy) interruptGoNB() {
	_ = p.process.Signal(os.Interrupt) // if GoNB has ended, so does the loop
}
