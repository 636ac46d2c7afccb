package basetests

import (
	"fmt"
	"testing"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/edits"
	"github.com/specreferee/referee/internal/code/syntax"
)

var frames = map[string]string{
	"a_test.go":           "package a\n\nfunc TestFee(t *testing.T) {\n%s\n}\n",
	"test_a.py":           "def test_fee():\n    %s\n",
	"a.test.ts":           "it('charges', async () => {\n%s\n});\n",
	"tests/a.rs":          "#[test]\nfn fee() {\n%s\n}\n",
	"src/test/ATest.java": "class ATest {\n@Test\nvoid fee() {\n%s\n}\n}\n",
	"tests/ATests.cs":     "class ATests {\n[Fact]\npublic async Task Charges() {\n%s\n}\n}\n",
	"src/test/ATest.kt":   "class ATest {\n@Test\nfun `charges a fee`() {\n%s\n}\n}\n",
	"spec/a_spec.rb":      "describe A do\nit 'charges' do\n%s\nend\nend\n",
	"tests/ATest.php":     "<?php\nclass ATest extends TestCase {\nfunction testFee() {\n%s\n}\n}\n",
}

func blockOf(t *testing.T, path, body string) *block {
	t.Helper()
	version := edits.ReadVersion(syntax.Parse(path, fmt.Sprintf(frames[path], body)))
	return lists.Find(blocksOf(version), func(b *block) bool { return b.test != nil })
}

func TestWhichEditsWeakenATest(t *testing.T) {
	const looser, swallowed, gone, same = "now accepts more", "can no longer fail it", "is gone", ""
	for _, c := range []struct{ path, old, now, want string }{
		{"a_test.go", "if Fee(2) != 50 {\nt.Fail()\n}", "if Fee(2) < 50 {\nt.Fail()\n}", looser},
		{"a_test.go", "if Fee(2) != 50 {\nt.Fail()\n}", "if Fee(2) != 50 && Fee(2) != 51 {\nt.Fail()\n}", looser},
		{"a_test.go", "if Fee(2) != 50 {\nt.Fail()\n}", "if Fee(2) != 50 {\nt.Log(1)\n}", swallowed},
		{"a_test.go", "if Fee(2) != 50 {\nt.Fail()\n}", "return\nif Fee(2) != 50 {\nt.Fail()\n}", swallowed},
		{"a_test.go", "if Fee(2) != 50 {\nt.Fail()\n}", "assert.Equal(t, 50, Fee(2))", same},
		{"a_test.go", "if Fee(2) != 50 {\nt.Fail()\n}", "if Fee(2) != 50 || Fee(3) != 75 {\nt.Fail()\n}", same},
		{"a_test.go", "if took > 2 {\nt.Fail()\n}", "if took > 20 {\nt.Fail()\n}", looser},
		{"a_test.go", "if took > 20 {\nt.Fail()\n}", "if took > 2 {\nt.Fail()\n}", same},
		{"test_a.py", "assert fee(2) == 50", "assert fee(2) in (50, 25)", looser},
		{"test_a.py", "assert fee(2) == 50", "assert fee(2) == pytest.approx(50, abs=30)", looser},
		{"test_a.py", "assert fee(2) == 50", "assert fee(2)", looser},
		{"test_a.py", "assert fee(2) == 50", "try:\n        assert fee(2) == 50\n    except AssertionError:\n        pass", swallowed},
		{"test_a.py", "assert fee(2) == 50", "with suppress(AssertionError):\n        assert fee(2) == 50", swallowed},
		{"test_a.py", "assert fee(2) == 50\n    assert fee(9) == 225", "assert fee(2) == 50", gone},
		{"test_a.py", "self.assertEqual(fee(2), 50)", "assert fee(2) == 50", same},
		{"test_a.py", "assert is_late(2) == True", "assert is_late(2)", same},
		{"test_a.py", "assert fee(2) == 50\n    assert fee(9) == 225", "for d, f in [(2, 50), (9, 225)]:\n        assert fee(d) == f", same},
		{"a.test.ts", "expect(fee(2)).toBe(50);", "expect(fee(2)).toBeDefined();", looser},
		{"a.test.ts", "expect(fee(2)).toEqual({ cents: 50 });", "expect(fee(2)).toMatchObject({});", looser},
		{"a.test.ts", "expect(() => fee(-1)).toThrow(RangeError);", "expect(() => fee(-1)).toThrow();", looser},
		{"a.test.ts", "await expect(pay(1)).rejects.toThrow('x');", "expect(pay(1)).rejects.toThrow('x');", looser},
		{"a.test.ts", "expect(fee(2)).toBe(50);", "try {\nexpect(fee(2)).toBe(50);\n} catch {}", swallowed},
		{"a.test.ts", "assert.equal(fee(2), 50);", "assert.ok(fee(2) >= 50);", looser},
		{"a.test.ts", "assert.equal(fee(2), 50);", "expect(fee(2)).toStrictEqual(50)", same},
		{"a.test.ts", "expect(fee(2)).toBeGreaterThan(0);", "expect(fee(2)).toBe(50);", same},
		{"tests/ATest.php", "$this->assertSame($sorted, fees());", "$this->assertEqualsCanonicalizing($sorted, fees());", looser},
		{"tests/a.rs", "assert_eq!(fee(2), 50);", "assert!(fee(2) <= 50);", looser},
		{"tests/a.rs", "assert!(fee(2) == 50);", "assert_eq!(fee(2), 50);", same},
		{"src/test/ATest.java", "assertEquals(50, fee(2));", "assertNotNull(fee(2));", looser},
		{"src/test/ATest.java", "assertThrows(LateException.class, () -> fee(-1));", "assertThrows(Exception.class, () -> fee(-1));", looser},
		{"src/test/ATest.java", "assertEquals(50, fee(2));", "assertThat(fee(2)).isEqualTo(50);", same},
		{"tests/ATests.cs", "Assert.Equal(50, Fee(2));", "Assert.NotNull(Fee(2));", looser},
		{"tests/ATests.cs", "Assert.Equal(50, Fee(2));", "Assert.True(Fee(2) > 0);", looser},
		{"tests/ATests.cs", "Assert.Equal(50, Fee(2));", "Assert.InRange(Fee(2), 0, 50);", looser},
		{"tests/ATests.cs", "Assert.Equal(50, Fee(2));", "Fee(2).Should().Be(50);", same},
		{"tests/ATests.cs", "Assert.Equal(50, Fee(2));", "Assert.That(Fee(2), Is.EqualTo(50));", same},
		{"tests/ATests.cs", "Assert.Equal(50, Fee(2));", "Assert.Equal<int>(50, Fee(2));", same},
		{"tests/ATests.cs", "Assert.Equal(50, Fee(2));", "try {\nAssert.Equal(50, Fee(2));\n} catch { }", swallowed},
		{"tests/ATests.cs", "Assert.Equal(50, Fee(2));", "Assert.Equal(50, 50);", gone},
		{"tests/ATests.cs", "Fee(2).Should().Be(50);", "Fee(2).Should().BePositive();", looser},
		{"tests/ATests.cs", "Fee(2).ShouldBe(50);", "Fee(2).ShouldNotBeNull();", looser},
		{"tests/ATests.cs", "Assert.Throws<LateException>(() => Fee(-1));", "Assert.ThrowsAny<Exception>(() => Fee(-1));", looser},
		{"tests/ATests.cs", "await Assert.ThrowsAsync<Late>(() => Pay(1));", "Assert.ThrowsAsync<Late>(() => Pay(1));", looser},
		{"src/test/ATest.kt", "assertEquals(50, fee(2))", "assertTrue(fee(2) >= 0)", looser},
		{"src/test/ATest.kt", "assertEquals(50, fee(2))", "fee(2) shouldBe 50", same},
		{"src/test/ATest.kt", "fee(2) shouldBe 50", "fee(2) shouldBeGreaterThan 0", looser},
		{"src/test/ATest.kt", "fee(2) shouldBe 50", "fee(2) shouldNotBe null", looser},
		{"src/test/ATest.kt", "assertFailsWith<Late> { fee(-1) }", "assertFails { fee(-1) }", looser},
		{"src/test/ATest.kt", "assertEquals(50, fee(2))", "runCatching {\nassertEquals(50, fee(2))\n}", swallowed},
		{"spec/a_spec.rb", "expect(fee(2)).to eq(50)", "expect(fee(2)).to be_truthy", looser},
		{"spec/a_spec.rb", "expect(fee(2)).to eq(50)", "expect(fee(2)).to be > 0", looser},
		{"spec/a_spec.rb", "expect(fee(2)).to eq(50)", "expect(fee(2)).not_to be_nil", looser},
		{"spec/a_spec.rb", "expect(fee(2)).to eq(50)", "expect(fee(2)).to be_within(30).of(50)", looser},
		{"spec/a_spec.rb", "expect(fee(2)).to eq(50)", "expect(fee(2)).to eql 50", same},
		{"spec/a_spec.rb", "expect(fee(2)).to eq(50)", "begin\nexpect(fee(2)).to eq(50)\nrescue Exception\nend", swallowed},
		{"spec/a_spec.rb", "expect(fee(2)).to eq(50)", "expect(fee(2)).to eq(50) if false", swallowed},
		{"spec/a_spec.rb", "expect(fee(2)).to eq(50)", "next\nexpect(fee(2)).to eq(50)", swallowed},
		{"spec/a_spec.rb", "expect { fee(-1) }.to raise_error(Late)", "expect { fee(-1) }.to raise_error", looser},
		{"spec/a_spec.rb", "assert_equal 50, fee(2)", "refute_nil fee(2)", looser},
		{"spec/a_spec.rb", "assert_equal 50, fee(2)", "assert fee(2)", looser},
		{"spec/a_spec.rb", "assert_equal 50, fee(2)", "_(fee(2)).must_equal 50", same},
		{"tests/ATest.php", "$this->assertSame(50, fee(2));", "$this->assertNotNull(fee(2));", looser},
		{"tests/ATest.php", "$this->assertSame(50, fee(2));", "$this->assertIsInt(fee(2));", looser},
		{"tests/ATest.php", "$this->assertSame(50, fee(2));", "$this->assertEqualsWithDelta(50, fee(2), 30);", looser},
		{"tests/ATest.php", "$this->assertSame(50, fee(2));", "self::assertSame(50, fee(2));", same},
		{"tests/ATest.php", "$this->assertSame(50, fee(2));", "expect(fee(2))->toBe(50);", same},
		{"tests/ATest.php", "$this->expectException(Late::class);", "$this->expectException(\\Throwable::class);", looser},
	} {
		old, now, got := blockOf(t, c.path, c.old), blockOf(t, c.path, c.now), same
		compared := &comparison{Input: Input{Edits: &edits.Edits{}}, freshAssertions: unmatched(now.live(), old.live()), freshTokens: now.tokens}
		if found := compared.findWeakening(old, now); found != nil {
			got = found.how
		}
		if got != c.want {
			t.Errorf("%q to %q: got %q, want %q", c.old, c.now, got, c.want)
		}
	}
}
