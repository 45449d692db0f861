// Package protocol reads the requests and replies of model APIs, so that the
// layers of the transport share one parse and know nothing of any provider.
package protocol
