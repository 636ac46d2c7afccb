package inputs

import (
	pb "github.com/specreferee/referee/gen/referee/v1"
)

// Reviews makes the requests about one code base's open findings and acceptances.
type Reviews struct {
	// Path is empty for a repository.
	Path string
	git  *pb.GitSource
}

// Reviews names a code base as Gate does, so that both mean the same one.
func (g Gatherer) Reviews(dir, git string) (Reviews, error) {
	gate := &pb.RunGateRequest{}
	err := g.addWorkspace(gate, Gate{Dir: dir, Git: git})
	return Reviews{gate.GetPath(), gate.GetGit()}, err
}

// List asks what is open and what is accepted.
func (r Reviews) List() *pb.ListReviewsRequest {
	request := &pb.ListReviewsRequest{Workspace: &pb.ListReviewsRequest_Path{Path: r.Path}}
	if r.git != nil {
		request.Workspace = &pb.ListReviewsRequest_Git{Git: r.git}
	}
	return request
}

// Accept accepts a finding.
func (r Reviews) Accept(fingerprint string) *pb.AcceptFindingRequest {
	request := &pb.AcceptFindingRequest{Workspace: &pb.AcceptFindingRequest_Path{Path: r.Path}, Fingerprint: fingerprint}
	if r.git != nil {
		request.Workspace = &pb.AcceptFindingRequest_Git{Git: r.git}
	}
	return request
}

// Revoke takes an acceptance back.
func (r Reviews) Revoke(fingerprint string) *pb.RevokeAcceptanceRequest {
	request := &pb.RevokeAcceptanceRequest{Workspace: &pb.RevokeAcceptanceRequest_Path{Path: r.Path}, Fingerprint: ValidText(fingerprint)}
	if r.git != nil {
		request.Workspace = &pb.RevokeAcceptanceRequest_Git{Git: r.git}
	}
	return request
}
