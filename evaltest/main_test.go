package evaltest_test

import (
	"testing"

	"github.com/ragtest/ragtest/internal/dev/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }
