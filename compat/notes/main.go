// Opens signed notes with Go's own package for them, and prints their texts.
//
// usage: notes PUBLIC_KEY FILE...
package main

import (
	"fmt"
	"log"
	"os"

	"golang.org/x/mod/sumdb/note"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 3 {
		log.Fatal("usage: notes PUBLIC_KEY FILE...")
	}
	verifier, err := note.NewVerifier(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	for _, path := range os.Args[2:] {
		message, err := os.ReadFile(path)
		if err != nil {
			log.Fatal(err)
		}
		opened, err := note.Open(message, note.VerifierList(verifier))
		if err != nil {
			log.Fatalf("%s: %v", path, err)
		}
		fmt.Print(opened.Text)
	}
}
