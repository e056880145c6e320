Package { #name : 'PharoRelay-Scripting' }
