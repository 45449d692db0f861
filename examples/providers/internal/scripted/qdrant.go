package scripted

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"sync"
	"testing"
)

// Qdrant starts an empty vector database, which lasts until t ends. It is part
// of the system under test, so it is never recorded.
func Qdrant(t *testing.T) url.URL {
	var db qdrant
	server := httptest.NewServer(routes(map[string]http.HandlerFunc{
		"PUT /collections/{name}/points":         decoded(db.upsert),
		"POST /collections/{name}/points/search": decoded(db.search),
	}))
	t.Cleanup(server.Close)
	return url.URL{Scheme: "http", Host: server.Listener.Addr().String()}
}

type qdrant struct {
	mu     sync.Mutex
	points []qdrantPoint
}

type qdrantPoint struct {
	ID      string          `json:"id"`
	Score   float64         `json:"score"`
	Payload json.RawMessage `json:"payload"`
	vector  []float32
}

type qdrantRequest struct {
	Batch struct {
		IDs      []string
		Payloads []json.RawMessage
		Vectors  [][]float32
	}
	Vector []float32
	Limit  int
}

func (db *qdrant) upsert(w http.ResponseWriter, _ *http.Request, req qdrantRequest) {
	db.mu.Lock()
	defer db.mu.Unlock()
	for i, id := range req.Batch.IDs {
		db.points = append(db.points, qdrantPoint{ID: id, Payload: req.Batch.Payloads[i], vector: req.Batch.Vectors[i]})
	}
	writeJSON(w, jsonf(`{"status": "ok", "result": {"operation_id": 0, "status": "completed"}}`))
}

func (db *qdrant) search(w http.ResponseWriter, _ *http.Request, req qdrantRequest) {
	db.mu.Lock()
	found := slices.Clone(db.points)
	db.mu.Unlock()
	for i := range found {
		found[i].Score = dot(req.Vector, found[i].vector)
	}
	slices.SortFunc(found, func(a, b qdrantPoint) int { return cmp.Compare(b.Score, a.Score) })
	writeJSON(w, jsonf(`{"status": "ok", "result": %s}`, marshal(found[:min(req.Limit, len(found))])))
}
