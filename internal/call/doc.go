// Package call carries facts about a model call through its context, between
// the suite that causes the call and the transport that makes it. Any SDK may
// sit between the two, so the context is all that they share.
package call
