package trace_test

import (
	"testing"

	"github.com/specreferee/referee/internal/dev/testenv"
)

func oneRequirement(t *testing.T, namesAndTexts ...string) testenv.Tree {
	t.Helper()
	return testenv.NewTree(t, specPath, specHead+creates, contractPath, contractHead+posts).Write(namesAndTexts...)
}

func TestHandlersInEachLanguage(t *testing.T) {
	const express = "import express from 'express';\nconst app = express();\n"
	for _, c := range []struct{ file, text, work, stub string }{
		{"app.py", "from fastapi import FastAPI\napp = FastAPI()\n\n@app.post('/orders')\n" +
			"def create_order(item: str) -> int:\n    BODY\n", "return db.insert(item)", "raise NotImplementedError"},
		{
			"made.go", "package main\nimport \"net/http\"\nfunc main() { http.Handle(\"POST /orders\", create()) }\n" +
				"func create() http.HandlerFunc {\n\treturn func(w http.ResponseWriter, r *http.Request) {\n\t\tBODY\n\t}\n}\n",
			"w.WriteHeader(db.Insert(r.Body))", `panic("not implemented")`,
		},
		{"named.ts", express + "app.post('/orders', createOrder);\nfunction createOrder(req: Request, res: Response): void {\n" +
			"  BODY;\n}\n", "res.json(db.insert(req.body))", "throw new Error('not implemented')"},
		{"inline.ts", express + "app.post(\n  '/orders',\n  (req: Request, res: Response): void => {\n" +
			"    BODY;\n  },\n);\n", "res.json(db.insert(req.body))", "throw new Error('not implemented')"},
		{
			"Orders.java", "@RestController\nclass Orders {\n  /** Makes one. */\n  @PostMapping(\"/orders\")\n" +
				"  @ResponseStatus(HttpStatus.CREATED)\n  public Order create(@RequestBody Order order) {\n    BODY;\n  }\n}\n",
			"return repository.save(order)", `throw new UnsupportedOperationException("not implemented")`,
		},
	} {
		t.Run(c.file, func(t *testing.T) {
			expect(t, run(t, oneRequirement(t, c.file, swap(c.text, "BODY", c.work))), "+++??")
			expect(t, run(t, oneRequirement(t, c.file, swap(c.text, "BODY", c.stub))), "++x??", "handler-stub FR-001")
		})
	}
	expect(t, run(t, oneRequirement(t, "Orders.scala", "class Orders {}\n")), "+????")
}

func TestTestsInEachLanguage(t *testing.T) {
	for _, c := range []struct{ file, text, name, cell string }{
		{"test_a.py", "def test_fr_001_creates() -> None:\n    assert create() == 1\n", "test_fr_001_creates", "+"},
		{"test_b.py", "def test_FR_001() -> None:\n    assert create() == 1\n", "test_FR_001", "+"},
		{"test_c.py", "class TestOrders:\n    def test_a(self) -> None:\n" +
			"        \"\"\"FR-001\"\"\"\n        assert create() == 1\n", "TestOrders.test_a", "+"},
		{"test_d.py", "def test_a() -> None:\n    assert create() == 1\n\n# FR-001\n" +
			"def test_b() -> None:\n    assert create() == 2\n", "test_a", "?"},
		{"a.test.ts", "describe('FR-001', () => {\n  it('creates', () => { expect(create()).toBe(1); });\n});\n", "FR-001 > creates", "+"},
		{"b.test.ts", "it('creates (FR-0011)', () => { expect(create()).toBe(1); });\n", "creates (FR-0011)", "?"},
	} {
		t.Run(c.file, func(t *testing.T) {
			expect(t, run(t, oneRequirement(t, c.file, c.text, "main.go", swap(server, "GET /orders", "GET /health")),
				gateReport(c.file, passed, c.name)), "+++"+c.cell+"?")
		})
	}
}
