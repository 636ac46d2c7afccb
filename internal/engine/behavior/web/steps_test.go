package web_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/specreferee/referee/internal/engine/behavior/behaviortest"
)

const controls = `<title>Controls</title><p id=out></p>
<button onclick="out.innerText='all'">Save all</button><button hidden>Save</button>
<button onclick="out.innerText='one '+event.isTrusted">Save</button>
<button disabled>Send</button><button aria-label=Close onclick="out.innerText=confirm('Sure?')?'closed':''">x</button>
<label>Name: <input value=old></label><div>City <input></div><input type=date aria-label=Due><div contenteditable aria-label=Story></div>
<label for=size>Size</label><select id=size onchange="out.innerText='size '+value"><option>Small<option value=l>Large</select>
<label><input type=checkbox style="display:none">Agree</label>
<ul><li>Ann <button onclick="out.innerText='no Ann'">Remove</button>
<li>Bob <button onclick="out.innerText='no Bob'">Remove</button><li>Cy</ul>
<p hidden>gone</p><p style="opacity:0">gone</p><p style="position:absolute;left:-999px">gone</p>
<details><summary>More</summary>gone</details>
<p style="text-transform:uppercase">11 <b>it</b>ems</p><span onmouseover="out.innerText='a tip'">Help</span>
<a href=/other target=_blank>Elsewhere</a>
<div><template shadowrootmode=open><button onclick="this.innerText='shadow done'">Shadow</button></template></div>
<iframe srcdoc="<button onclick=&quot;this.innerText='frame done'&quot;>Framed</button>"></iframe>
<div style="margin-top:2000px;position:relative"><button>Under</button><div style="position:absolute;inset:0"></div></div>`

func TestSteps(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	clauses := []clause{
		{`click "Save" | expect text "one true" | expect title == "Controls" | screenshot "Saved"`, pass, ""},
		{`click "close" | expect text "closed" | hover "Help" | expect text contains "a tip"`, pass, ""},
		{`fill "Name" with "Zoë" | fill "City" with "typed" | fill "Story" with "typed" | expect ` +
			`field "Name" == "Zoë" | expect field "Story" == "typed" | expect no text "typed"`, pass, ""},
		{`fill "Name" with "" | expect field "Name" == "" | fill "Due" with "2030-01-02" | expect field "Due" == "2030-01-02"`, pass, ""},
		{`select "Large" from "Size" | expect text "size l" | expect field "Size" value == "Large"`, pass, ""},
		{`expect not checked "Agree" | check "Agree" | check "Agree" | expect checked "Agree"`, pass, ""},
		{`click "Remove" in "Bob" | expect text "no Bob" | expect count "Remove" ` +
			`== 2 | click "Remove" near "Ann" | expect text "no Ann"`, pass, ""},
		{`expect no text "gone" | expect text "11 items" | expect text "11 ITEMS" | expect no text "1 item"`, pass, ""},
		{`click "Shadow" | click "Framed" | expect text "shadow done" | expect text "frame done"`, pass, ""},
		{`click "Remove" | expect text "no"`, blocked, "2 rows have"},
		{`click "Remove" in "Cy" | expect text "no"`, fail, `nothing to click named "Remove" in "Cy"`},
		{`click "Safe" | expect text "no"`, fail, `the nearest names are "Save"`},
		{`click "Send" | expect text "no"`, fail, "is disabled"},
		{`click "Under" | expect text "no"`, fail, "is covered"},
		{`select "Huge" from "Size" | expect text "no"`, fail, "has no such option"},
		{`expect not checked "Agree" within 1ms`, fail, "is checked"},
		{`click "Elsewhere" | expect url contains "/other" | back | expect title == "Controls"`, pass, ""},
	}
	request := contractFor(serve(t, pages(map[string]string{"/": controls, "/other": "Other"})), clauses...)
	request.StepTimeoutSeconds = 120 // No clause here is about the limit, and a busy machine can pass the usual one.
	verify(t, request, clauses...)
}

func TestSlowAndBrokenPages(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	mux := pages(map[string]string{
		"/fetches": `<p id=out>List</p><script>fetch("/slow").then(r => r.text()).then(text => out.innerText = text)</script>`,
		"/timer":   `<p id=out>List</p><script>setTimeout(() => out.innerText = "late", 600)</script>`,
		"/saves": `<input aria-label=Note oninput="setTimeout(() => localStorage.note = value, ` +
			`600)"><script>document.write(localStorage.note)</script>`,
		"/fades": `<button onclick="out.innerText='Noted'; setTimeout(() => out.innerText='', 2500)">Go</button><p id=out></p>`,
		"/waits": `List<script>fetch("/never")</script>`,
		"/spins": `<button onclick="for(;;);">Spin</button>`,
	})
	mux.HandleFunc("/slow", func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(1500 * time.Millisecond)
		fmt.Fprint(w, "late")
	})
	mux.HandleFunc("/never", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	mux.HandleFunc("/error", func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "Oops", http.StatusInternalServerError) })
	clauses := []clause{
		{`open /fetches | expect text "late" within 1ms`, pass, ""},
		{`open /fetches | expect no text "late" within 1ms`, fail, `shows "late"`},
		{`open /timer | expect no text "late" within 1ms`, fail, `shows "late"`},
		{`open /saves | fill "Note" with "kept" | reload | expect text "kept"`, pass, ""},
		{`open /fades | click "Go" | expect text "Noted"`, pass, ""},
		{`open /error | expect no text "late" within 1ms`, fail, "status 500"},
		{`open /waits | expect no text "late"`, blocked, "GET /never"},
		{`open /never | expect text "late"`, fail, "did not answer within 5s"},
		{`open /spins | click "Spin" | expect text "Spin"`, fail, "did not answer within 5s"},
		{`open /saves | expect text "kept"`, pass, ""},
	}
	request := contractFor(serve(t, mux), clauses...)
	request.StepTimeoutSeconds = 5
	verify(t, request, clauses...)
}

func TestUnreadableSteps(t *testing.T) {
	for written, want := range map[string]string{
		`fill "Name"`: `write fill`, `select "A"`: "write select", `press Save`: "is no key", `click Save`: "in quotes",
		`expect text ""`: "is empty", `open`: "ends too early", `click "A" in`: "in quotes",
	} {
		_, err := behaviortest.Engine().Run(t.Context(), contractFor("http://"+behaviortest.FreeAddress(t), clause{steps: written}), nil)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", written, err, want)
		}
	}
}
