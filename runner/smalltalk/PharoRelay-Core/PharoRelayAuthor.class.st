"
My value is 'relay' in a process that works for the runner, and nil in any other.
"
Class {
	#name : 'PharoRelayAuthor',
	#superclass : 'DynamicVariable',
	#category : 'PharoRelay-Core',
	#package : 'PharoRelay-Core'
}
