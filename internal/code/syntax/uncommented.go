package syntax

// WithoutComments gives a file's text with blanks in the place of its comments, so that each line keeps its number.
func WithoutComments(file *File) string {
	text := []byte(file.Text)
	for _, comment := range file.Comments {
		for i := comment.Start; i < min(comment.End, len(text)); i++ {
			if text[i] != '\n' {
				text[i] = ' '
			}
		}
	}
	return string(text)
}
