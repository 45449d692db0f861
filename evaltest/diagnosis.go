package evaltest

// Diagnosis says how far a question's evidence got, and so which stage to
// look at if the answer is bad. It is zero for a pair without evidence.
type Diagnosis struct {
	Stage  Stage
	Rank   int    // of missed evidence in a [rag.Pipeline]'s ranking, from 1; 0 if unknown
	Detail string // one line for people; its wording may change
}

// Stage is where evidence was lost, if it was.
type Stage string

// The stages, in the order of the pipeline.
const (
	EvidenceCut       Stage = "cut"       // a chunk boundary cut it, and a part was not retrieved
	EvidenceMissed    Stage = "missed"    // it was not retrieved
	EvidenceRetrieved Stage = "retrieved" // it was retrieved, so a bad answer is the answerer's doing
)
