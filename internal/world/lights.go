package world

import "fmt"

// CheckLight says if there is no such light among so many.
func CheckLight(number, lights int) error {
	if number < 0 || number >= lights {
		return fmt.Errorf("the scene has %d lights, and none is number %d", lights, number)
	}
	return nil
}
